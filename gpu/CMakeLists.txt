pkg_check_modules(Epoxy REQUIRED IMPORTED_TARGET epoxy)

find_sources(sources)
add_library(kernelscope_gpu STATIC ${sources})
target_link_libraries(kernelscope_gpu PUBLIC kernelscope_core PRIVATE PkgConfig::Epoxy Qt6::OpenGL)
embed_resources(kernelscope_gpu shaders)
