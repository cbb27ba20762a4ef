add_library(faulty_renderers STATIC faulty/card.c faulty/gem.c)
target_link_libraries(faulty_renderers PUBLIC assay_shared PRIVATE m)
target_include_directories(faulty_renderers PUBLIC faulty)
assay_embed(faulty_renderers faulty/gem.vert faulty/gem.frag faulty/gem_dim.frag
                             faulty/card.vert faulty/card.frag)

# One source, as modules that are sound, opt out, are faulty, are of another version, or lack a part.
foreach(kind sound modest faulty future unsampled empty)
    string(TOUPPER ${kind} upper)
    add_library(gem_${kind} MODULE faulty/module.c)
    target_link_libraries(gem_${kind} PRIVATE faulty_renderers)
    target_compile_definitions(gem_${kind} PRIVATE MODULE_IS_${upper})
    set_target_properties(gem_${kind} PROPERTIES PREFIX "")
    list(APPEND modules gem_${kind})
endforeach()

add_library(card MODULE faulty/card_module.c)
target_link_libraries(card PRIVATE faulty_renderers)
set_target_properties(card PROPERTIES PREFIX "")

assay_add_tests(LIBRARIES faulty_renderers assay_conformance_shared assay_formats
                NEEDS assay card ${modules})
