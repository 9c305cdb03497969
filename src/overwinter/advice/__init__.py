"""For one who has a log: which policy and budget (`advise`), and why (`explain`)."""
