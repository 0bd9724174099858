# The folder has in include/ the headers of both ACL and Realtime Math, as acl/ and rtm/.
set(BILLOW_ACL_DIR "" CACHE PATH "The Animation Compression Library's headers, to benchmark beside Billow")
if(BILLOW_ACL_DIR)
    file(GLOB adapters CONFIGURE_DEPENDS */acl*.cpp)
    target_sources(billow_bench PRIVATE ${adapters})
    set_source_files_properties(${adapters} PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
    target_include_directories(billow_bench SYSTEM PRIVATE ${BILLOW_ACL_DIR}/include)
endif()
