find_package(Qt6 REQUIRED COMPONENTS Test)
splitpoint_add_subfolders()
