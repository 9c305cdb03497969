# The default sweep. Any other file in config/studies is run by name.
studies: []
