# The run store.
