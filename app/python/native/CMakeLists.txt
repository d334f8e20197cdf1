splitpoint_extension(_native splitpoint::library Threads::Threads)

# At its exit Python ends a daemon thread by unwinding it. No destructor may then run, as it lacks the GIL.
target_compile_options(python_native PRIVATE -O3 -fno-exceptions)
