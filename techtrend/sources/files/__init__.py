"""Reading files as people save them. `reader.read_files` is the way in; each kind is one module of `kinds`."""
