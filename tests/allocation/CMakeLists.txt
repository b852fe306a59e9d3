# A program of its own, since it replaces the allocator.
pitwall_add_tests(allocation_tests FOLDERS . LIBRARIES pitwall_content pitwall::client)
