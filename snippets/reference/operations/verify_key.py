from memorist import AuthenticationError, Memorist

try:
    Memorist().verify_key()
    print("The key is accepted, or none is needed.")
    #> The key is accepted, or none is needed.
except AuthenticationError:
    print("Check MEMORIST_API_KEY.")
