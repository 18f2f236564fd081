general:
  front_end:
    _type: fastapi
    identity_header: x-user

memory:
  notes:
    _type: ${PROVIDER:-memorist_memory}
    recall: true

functions:
  inner:
    _type: ${INNER}

workflow:
  _type: memorist_agent
  inner_agent_name: inner
  memory_name: notes
  search_params:
    ${SEARCH_PARAM:-top_k}: 3
  timeout: 60
  # As auto_memory_agent demands or takes them.
  llm_name: some_llm
  description: An agent with a memory.
  verbose: true
