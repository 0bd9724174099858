# The folder has lib/libNvCloth.a, and in include/ the NvCloth and foundation headers.
set(BILLOW_NVCLOTH_DIR "" CACHE PATH "A release build of NvCloth's CPU solver, to benchmark beside Billow")
if(BILLOW_NVCLOTH_DIR)
    file(GLOB adapters CONFIGURE_DEPENDS */nvcloth*.cpp)
    target_sources(billow_bench PRIVATE ${adapters})
    set_source_files_properties(${adapters} PROPERTIES
        COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast" COMPILE_DEFINITIONS "NDEBUG;NV_CLOTH_IMPORT=")
    target_include_directories(billow_bench SYSTEM PRIVATE ${BILLOW_NVCLOTH_DIR}/include)
    find_library(BILLOW_NVCLOTH_LIBRARY NvCloth PATHS ${BILLOW_NVCLOTH_DIR}/lib NO_DEFAULT_PATH REQUIRED)
    target_link_libraries(billow_bench PRIVATE ${BILLOW_NVCLOTH_LIBRARY})
endif()
