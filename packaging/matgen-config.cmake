# find_package(matgen) gives the program as matgen::matgen, the loader's header as matgen::pack,
# libmatgen as matgen::library, and matgen_add_materials().
# docs/build-systems.md describes them.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(matgen_FOUND FALSE)
  set(matgen_NOT_FOUND_MESSAGE "matgen needs CMake 3.21 or later")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

if(NOT TARGET matgen::matgen)
  # Found from this file, so that the installation can move.
  get_filename_component(_matgen_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_matgen_prefix "${_matgen_prefix}/../../.." ABSOLUTE)
  add_executable(matgen::matgen IMPORTED)
  set_target_properties(matgen::matgen PROPERTIES IMPORTED_LOCATION "${_matgen_prefix}/bin/matgen")
  add_library(matgen::pack INTERFACE IMPORTED)
  set_target_properties(matgen::pack PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_matgen_prefix}/include")
  add_library(matgen::library SHARED IMPORTED)
  set_target_properties(matgen::library PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_matgen_prefix}/include")
  if(WIN32)
    set_target_properties(matgen::library PROPERTIES
      IMPORTED_LOCATION "${_matgen_prefix}/bin/libmatgen.dll"
      IMPORTED_IMPLIB "${_matgen_prefix}/lib/libmatgen.dll.a")
  else()
    set_target_properties(matgen::library PROPERTIES
      IMPORTED_LOCATION "${_matgen_prefix}/lib/libmatgen${CMAKE_SHARED_LIBRARY_SUFFIX}")
  endif()
  unset(_matgen_prefix)
endif()

function(matgen_add_materials name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY;CACHE_DIRECTORY;PROFILE"
    "PATHS;TARGETS;EMIT;PASSES;INCLUDE_DIRECTORIES;DEFINES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "matgen_add_materials: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "matgen_add_materials: no value for ${arg_KEYWORDS_MISSING_VALUES}")
  endif()

  if(NOT DEFINED arg_PATHS)
    set(arg_PATHS .)
  endif()
  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${name}-out")
  endif()
  if(NOT DEFINED arg_CACHE_DIRECTORY)
    set(arg_CACHE_DIRECTORY "$ENV{MATGEN_CACHE}")
  endif()
  if(arg_CACHE_DIRECTORY STREQUAL "")
    set(arg_CACHE_DIRECTORY "${CMAKE_BINARY_DIR}/.matgen")
  endif()
  get_filename_component(output "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(arguments --output "${output}")
  if(NOT "--no-cache" IN_LIST arg_OPTIONS)
    list(APPEND arguments --cache "${arg_CACHE_DIRECTORY}")
  endif()
  foreach(path IN LISTS arg_PATHS)
    get_filename_component(path "${path}" ABSOLUTE)
    list(APPEND arguments "${path}")
  endforeach()
  foreach(path IN LISTS arg_INCLUDE_DIRECTORIES)
    get_filename_component(path "${path}" ABSOLUTE)
    list(APPEND arguments --include "${path}")
  endforeach()
  set(keywords PROFILE TARGETS EMIT PASSES DEFINES)
  set(flags --profile --target --emit --pass --define)
  foreach(keyword flag IN ZIP_LISTS keywords flags)
    foreach(value IN LISTS arg_${keyword})
      list(APPEND arguments ${flag} "${value}")
    endforeach()
  endforeach()

  # Ninja must know that the header is made here, or it would notice a change one build too late.
  set(header "")
  if("header" IN_LIST arg_EMIT)
    set(header "${output}/matgen.h")
  endif()

  # The Makefile generators add each new depfile to what they remember, so after an input is deleted
  # the command would run for ever. Without this file they read the depfile afresh.
  set(forget "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/compiler_depend.internal")
  endif()

  # The stamp is inside the output folder, so that deleting the folder starts a build.
  set(depfile "${output}/${name}.d")
  add_custom_command(
    OUTPUT "${depfile}.stamp"
    BYPRODUCTS ${header}
    COMMAND matgen::matgen build ${arguments} --depfile "${depfile}" ${arg_OPTIONS}
    ${forget}
    DEPENDS "$<TARGET_FILE:matgen::matgen>"
    DEPFILE "${depfile}"
    COMMENT "Building materials ${name}"
    VERBATIM)
  add_library(${name} INTERFACE "${depfile}.stamp")
  set_target_properties(${name} PROPERTIES MATGEN_OUTPUT_DIRECTORY "${output}")
  if(header)
    target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${output}>")
  endif()
endfunction()

cmake_policy(POP)
