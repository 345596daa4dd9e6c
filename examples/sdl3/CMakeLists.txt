cmake_minimum_required(VERSION 3.21)
project(sdl3_example C)

find_package(matgen 1.1 REQUIRED)
find_package(SDL3 3.4 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libzstd cglm)

matgen_add_materials(materials EMIT pack header)

add_executable(sdl3-example main.c passes.c)
target_link_libraries(sdl3-example PRIVATE materials matgen::pack SDL3::SDL3 PkgConfig::libraries m)
