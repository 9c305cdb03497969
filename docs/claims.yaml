# Remarks for the tables of claims in results.md, by source and claim. They are outside every plan.
# `status: untested` says that the gates tried only a stand-in, and `unpublished` that the source
# never ran the experiment. `gates` adds a claim that no study file names.
format: 1
sources:
  NicheMem:
    "0. The core thesis: it takes ownership to keep dormant skills":
      gates: baselines/ownership_is_needed
      note: Two usage-driven policies match NicheMem, where kinds or sizes mark the skills.
    "11":
      note: >-
        Only where modules reserve room, which is our reading. With no reserve, a surplus costs
        only calls.
  NicheMem, predicted:
    "1": &predicted {status: unpublished, note: "A prediction, first run here, on a tiny model."}
    "2": *predicted
    "3": *predicted
    An owned note survives 800 tasks of silence, with a real model: *predicted
  Structural time:
    "5": {status: unpublished, note: First run here.}
  promem-vn:
    "1": &scripted {status: untested, note: "It is about language models, and a script played."}
    "2":
      status: untested
      note: It is about language models, and a script played. For the script, gating loses.
    "3": *scripted
    "4": *scripted
    "5": *scripted
    "6": {status: untested, note: "Tried with a script, and with a model that cannot play."}
    "7": {status: untested, note: "It needs a capable model. A script played, and a tiny model kept the bank."}
