cmake_minimum_required(VERSION 3.21)
project(hot_reload C)

find_package(matgen REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GL REQUIRED IMPORTED_TARGET epoxy libzstd)

add_executable(hot_reload main.c draw.c)
target_compile_definitions(hot_reload PRIVATE EGL_NO_X11)
target_link_libraries(hot_reload PRIVATE matgen::library matgen::pack PkgConfig::GL m)
