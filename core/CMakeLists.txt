find_package(dnnl CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED)
find_package(Protobuf REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(CoreLibraries REQUIRED IMPORTED_TARGET kissfft-float libturbojpeg libzip re2)
find_library(FARMHASH_LIBRARY farmhash REQUIRED)

find_sources(sources)
add_library(kernelscope_core STATIC ${sources})
target_include_directories(kernelscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kernelscope_core
    PUBLIC Qt6::Gui fmt::fmt
    PRIVATE DNNL::dnnl OpenMP::OpenMP_CXX PkgConfig::CoreLibraries protobuf::libprotobuf
            simdjson::simdjson ${FARMHASH_LIBRARY})
embed_resources(kernelscope_core samples)

# Integers wrap, and loops that hold comparisons and square roots are vectorised.
file(GLOB hot_sources CONFIGURE_DEPENDS cpu/*.cpp picture/render.cpp tensor/statistics.cpp)
set_source_files_properties(${hot_sources}
    PROPERTIES COMPILE_OPTIONS "-ftree-vectorize;-fwrapv;-fno-math-errno;-fno-trapping-math")

# Only the readers see the generated code.
set(schema ${CMAKE_CURRENT_SOURCE_DIR}/formats/tensorflow/graph_def.proto)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/graph_def.pb.cc ${CMAKE_CURRENT_BINARY_DIR}/graph_def.pb.h)
add_custom_command(OUTPUT ${generated} DEPENDS ${schema}
    COMMAND protobuf::protoc --cpp_out=. -I ${CMAKE_CURRENT_SOURCE_DIR}/formats/tensorflow ${schema})
target_sources(kernelscope_core PRIVATE ${generated})
file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS formats/*.cpp)
set_source_files_properties(${reader_sources}
    PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
