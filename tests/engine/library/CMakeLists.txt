splitpoint_add_subfolders()
