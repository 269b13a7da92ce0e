cmake_minimum_required(VERSION 3.25)
project(Kernelscope VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# The hot loops ask to be vectorised; elsewhere -O3 only lengthens the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Concurrent Gui OpenGL PrintSupport Svg Test Widgets)

# Every source under the calling folder; a new file needs no edit here.
function(find_sources variable)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Compiles the files under resources/<folder> into a target, as ":/<folder>/...".
function(embed_resources target folder)
    set(root ${PROJECT_SOURCE_DIR}/resources)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${root}/${folder}/*)
    if(files)
        qt_add_resources(${target} ${folder} PREFIX / BASE ${root} FILES ${files})
    endif()
endfunction()

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(ui)
add_subdirectory(app)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
