"""Reading a log of real work, in the forms that people have it. `reading` is the way in."""
