# The real program: killed and started again, and shown replays that it should not believe.
find_program(PITWALL_NODE node)

function(pitwall_add_evidence_test name file)
  add_test(NAME "${name}" COMMAND ${PITWALL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600 LABELS evidence
    ENVIRONMENT PITWALL=$<TARGET_FILE:pitwall>)
  if(NOT PITWALL_NODE)
    set_tests_properties("${name}" PROPERTIES DISABLED ON)
  endif()
endfunction()

pitwall_add_evidence_test("Kills lose no announced result and receipts match the replay"
  evidence.test.mjs)
pitwall_add_evidence_test("A match holds only under a trusted signer" trust.test.mjs)
pitwall_add_evidence_test("The secret key is kept in the state folder" state_folder.test.mjs)
pitwall_add_evidence_test("Verdicts and results say what was raced and by whom" results.test.mjs)
pitwall_add_evidence_test("Uploads to verify take bounded memory and end with their client"
  verify_uploads.test.mjs)
