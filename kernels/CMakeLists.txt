add_custom_target(splitpoint-backends)
splitpoint_add_subfolders()
