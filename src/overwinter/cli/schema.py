from overwinter.files import readable_json


def schema() -> None:
    """Print the JSON Schema of study files, for an editor."""
    from overwinter.study.schema import StudyFile

    print(readable_json(StudyFile.model_json_schema()), end="")
