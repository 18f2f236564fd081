cat > questions.jsonl <<'END'
{"user_id": "ines", "conversation_id": "spring", "messages": [
  {"id": "dog", "role": "user", "content": "I adopted a beagle called Biscuit."},
  {"id": "job", "role": "user", "content": "I work nights at the harbour clinic."},
  {"id": "nuts", "role": "user", "content": "I am allergic to peanuts."}]}
{"user_id": "ines", "question": "What is my dog called?", "answer": "Biscuit"}
{"user_id": "ines", "question": "Where do I work?", "evidence": ["job"]}
{"user_id": "ines", "question": "Suggest a snack.", "evidence": ["nuts"]}
{"user_id": "ines", "question": "What breed is my pet?", "answer": "labrador"}
{"user_id": "ines", "question": "Who wrote Hamlet?", "expects_nothing": true}
END

memorist eval questions.jsonl --save before.json
#> What breed is my pet? (line 8, ines)
#>   Answer not in the prompt: labrador
#> 
#> Measure                            Questions  Score
#> Evidence in the prompt                     2  100.0
#> Answer in the prompt                       2   50.0
#> Unrelated, and nothing recalled            1  100.0
#> Recall@10 of memories.search               2  100.0
#> Recall@10 of conversations.search          2  100.0
#> Mean size of the prompt, in bytes          5    118

# What would be lost without an embedder?
MEMORIST_EMBEDDER=none memorist eval questions.jsonl --compare before.json
#> Lost: Suggest a snack. (line 7, ines)
#>   Recall@10 of memories.search: 100 -> 0
#>   Recall@10 of conversations.search: 100 -> 0
#> 
#> Measure                            Questions  Before  After  Change
#> Evidence in the prompt                     2   100.0  100.0    +0.0
#> Answer in the prompt                       2    50.0   50.0    +0.0
#> Unrelated, and nothing recalled            1   100.0  100.0    +0.0
#> Recall@10 of memories.search               2   100.0   50.0   -50.0
#> Recall@10 of conversations.search          2   100.0   50.0   -50.0
#> Mean size of the prompt, in bytes          5     118     96     -23
