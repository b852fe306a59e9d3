# The real program, whose matches outlive it.
pitwall_add_node_test("Every match finishes through kills at seeded moments" kills.test.mjs)
pitwall_add_node_test("A restart resumes what it can and refuses the rest by name" restart.test.mjs)
pitwall_add_node_test("A match moves to another server and runs in one place" move.test.mjs)
