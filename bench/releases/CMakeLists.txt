configure_file(bench_releases.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bench-releases COPYONLY)
