# The real program: killed and started again, and shown replays that it should not believe.
pitwall_add_node_test("Kills lose no announced result and receipts match the replay"
  evidence.test.mjs)
pitwall_add_node_test("A match holds only under a trusted signer" trust.test.mjs)
pitwall_add_node_test("The secret key is kept in the state folder" state_folder.test.mjs)
pitwall_add_node_test("Verdicts and results say what was raced and by whom" results.test.mjs)
pitwall_add_node_test("Uploads to verify take bounded memory and end with their client"
  verify_uploads.test.mjs)
