add_subdirectory(sdk)
add_subdirectory(levels)
add_subdirectory(picture)
add_subdirectory(cli)
