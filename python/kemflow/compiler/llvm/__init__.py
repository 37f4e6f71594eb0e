"""The one way to LLVM's IR: the C API of the LLVM that wrote it."""
