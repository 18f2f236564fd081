from memorist import InvalidRequestError, Memorist

client = Memorist()

try:
    client.memories.search("Where do I live?")  # No user_id.
except InvalidRequestError as error:
    print(error.status, error.code)
    #> 400 missing-scope
    print(error.detail)
    #> Topic 'UserKnowledge' is scoped by user, so give a user_id
