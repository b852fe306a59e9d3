add_test(NAME "the lint refuses each breach of the layers' rules and nothing else"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rules_test.sh ${PROJECT_SOURCE_DIR}/scripts/check-rules.sh)
