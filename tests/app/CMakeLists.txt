assay_add_tests(LIBRARIES assay_app assay_conformance fakegl golden Threads::Threads)
