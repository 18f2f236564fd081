import asyncio

from memorist import AsyncMemorist, InvalidRequestError

client = AsyncMemorist()


async def main():
    try:
        await client.memories.search("Where do I live?")  # No user_id.
    except InvalidRequestError as error:
        print(error.status, error.code)
        #> 400 missing-scope
        print(error.detail)
        #> Topic 'UserKnowledge' is scoped by user, so give a user_id


asyncio.run(main())
