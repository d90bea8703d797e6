# `cpack` in the build folder makes the Debian packages skulk, libskulk-dev and skulk-view.

# The one file outside the prefix, so a plain install leaves it out. It may come to hold a password.
install(FILES ${CMAKE_CURRENT_LIST_DIR}/skulkd.env RENAME skulkd DESTINATION /etc/default
        PERMISSIONS OWNER_READ OWNER_WRITE COMPONENT settings EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Skulk project <skulk@example.com>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Stealth path planning for game servers")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_COMPONENTS_ALL programs settings sdk)
set(CPACK_COMPONENT_PROGRAMS_GROUP service)
set(CPACK_COMPONENT_SETTINGS_GROUP service)

set(CPACK_DEBIAN_SERVICE_PACKAGE_NAME skulk)
set(CPACK_DEBIAN_SERVICE_PACKAGE_SECTION net)
set(CPACK_DEBIAN_SERVICE_DESCRIPTION
    "The gRPC server skulkd with its systemd unit, the command line skulk,\nand the proto files.")
set(CPACK_DEBIAN_SERVICE_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see: the font of pictures, an EGL driver, and what makes the account.
string(JOIN ", " CPACK_DEBIAN_SERVICE_PACKAGE_DEPENDS
       fonts-dejavu-core libegl-mesa0 libgl1-mesa-dri
       "systemd-standalone-sysusers | systemd-sysusers")
set(CPACK_DEBIAN_SERVICE_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_SERVICE_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set(CPACK_DEBIAN_SERVICE_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_SDK_PACKAGE_NAME libskulk-dev)
set(CPACK_DEBIAN_SDK_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_SDK_DESCRIPTION "The C++ SDK: static libraries, headers and a CMake package.")
# Generated code is bound to its version of Protobuf. gRPC's CMake package insists on its plug-ins.
string(REGEX MATCH "^[0-9]+\\.[0-9]+" protobuf_series ${Protobuf_VERSION})
string(JOIN ", " CPACK_DEBIAN_SDK_PACKAGE_DEPENDS
       libgrpc++-dev protobuf-compiler-grpc
       "libprotobuf-dev (>= ${Protobuf_VERSION})" "libprotobuf-dev (<< ${protobuf_series}.999)")

# Apart, so that a server needs nothing of a desktop.
if(TARGET skulk-view)
  list(APPEND CPACK_COMPONENTS_ALL viewer)
  set(CPACK_DEBIAN_VIEWER_PACKAGE_NAME skulk-view)
  set(CPACK_DEBIAN_VIEWER_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_VIEWER_DESCRIPTION "The viewer, which shows a level or a live environment.")
  set(CPACK_DEBIAN_VIEWER_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS "fonts-dejavu-core, libglx0")
endif()

include(CPack)
