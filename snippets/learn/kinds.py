from textwrap import shorten

from memorist import Memorist
from memorist.testing import SampleUser

client, noor = Memorist(), SampleUser("demo-noor-kinds")
user = {"user_id": noor.user_id}
noor.store(client)

kept = list(client.memories.iterate(**user))[::-1]
print(f"{len(noor.messages())} messages gave {len(kept)} memories.")
#> 146 messages gave 53 memories.

for kind in ["instruction", "profile", "plan", "event"]:
    found = [memory.content for memory in kept if memory.kind == kind]
    for content in found[:3]:
        print(f"{kind:<12}", shorten(content, 63))
        #> instruction  Also, from now on give me the short answer first, then [...]
        #> instruction  Please always write times in the 24-hour clock.
        #> profile      I'm pescatarian, so no chorizo.
        #> profile      And I'm allergic to walnuts.
        #> profile      My name is Noor Pendry.
        #> plan         I need to cancel my gym membership.
        #> plan         I have to get Dad's watch repaired.
        #> plan         oh and I've got the dentist on 14 April at twenty past three
        #> event        In reply to "Keep them for now, but try having the last [...]
        #> event        Need a dinner for tonight, nothing fiddly
        #> event        I've got a stinking cold and no voice.

client.erase(**user)  # Clean up.
