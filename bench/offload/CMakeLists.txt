configure_file(bench_offload.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bench-offload COPYONLY)
