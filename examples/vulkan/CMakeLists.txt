cmake_minimum_required(VERSION 3.21)
project(vulkan_example C)

find_package(matgen 1.0 REQUIRED)
find_package(Vulkan REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libzstd libpng cglm)

matgen_add_materials(materials EMIT pack header)

add_executable(vulkan-example main.c material.c mesh.c gpu.c)
target_link_libraries(vulkan-example PRIVATE materials matgen::pack Vulkan::Vulkan PkgConfig::libraries m)
