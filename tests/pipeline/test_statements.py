import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.extraction import find_statements


@pytest.mark.parametrize(
    "text",
    [
        "I'm vegetarian",
        "Hi, I'm Maya.",
        "No, I moved to Porto.",
        "I saw Dr. Rao at 3 p.m. about J. K. Rowling.",
        "I use Python 3.12 and example.com/a?b=1 daily.",
        "I have a dog. She is four. Her name is Bo.",
        "What I want is a quiet room.",
        "When I was young I lived in Oslo",
        "Will is my brother",
        "Do not call me before ten",
        "Call me Sam.",
        "Always answer in French.",
        "Book a table for my wife's birthday.",
        "Can you remember that I'm allergic to nuts?",
        "My allergies:\n- nuts\n- eggs",
        "My plan:\n1. Pack\n2. Leave",
        "I work at a bakery that opens\nat five.",
        "User viewed the pricing page",
        "I am a good cook.",
        "42",
        "Can you remember my name is Bob?",
        "Give me metric units from now on",
        "Vivo en Málaga.",
        "私は猫を飼っています。",
    ],
)
def test_a_statement_is_kept_whole(text):
    assert find_statements(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Hello there!",
        "Thanks so much, that's really helpful.",
        "OK, good to know 👍",
        "I'm fine, thanks. And you?",
        "What should I cook?",
        "what time is it",
        "hey can you help",
        "Really?!",
        "Do I have any meetings today?",
        "If I were vegan, could I eat honey?",
        "I have a question, is it far?",
        "Hi Ada!",
        "Thank you for that",
        "Make it shorter",
        "Write code to sort a list",
        "Tell me a joke.",
        "Please write a poem about autumn",
        "I was wondering, is it far?",
        "¿Dónde está la estación?",
        "今日は何曜日ですか？",
        "谢谢！",
        "...",
    ],
)
def test_questions_requests_and_pleasantries_are_dropped(text):
    assert find_statements(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hi! I live in Lyon. Where should I eat? I hate fish. Thanks!", ["I live in Lyon.", "I hate fish."]),
        ("I’m vegan, can you suggest a dinner?", ["I’m vegan"]),
        ("I run daily so what shoes are best?", ["I run daily"]),
        ("I take vitamin D. What else should I take?", ["I take vitamin D."]),
        ("I live in the U.S. What visa do I need?", ["I live in the U.S."]),
        ("1. I'm vegan\n2. I live in Oslo\n3. Where should I eat?", ["1. I'm vegan\n2. I live in Oslo"]),
        ("Hi,\nI'm Maya and I'm vegan,\nwhat should I cook?", ["Hi,\nI'm Maya and I'm vegan"]),
        ("I'm allergic to nuts, ok?", ["I'm allergic to nuts"]),
        ("I'm vegan what should i cook?", ["I'm vegan"]),
        ("What should I cook given that I'm allergic to shellfish?", ["I'm allergic to shellfish"]),
        ("what should i cook, i'm vegan", ["i'm vegan"]),
        ("Yes, I'm pregnant, is sushi safe?", ["I'm pregnant"]),
        ("I have two kids, who are 4 and 6, what should we do?", ["I have two kids, who are 4 and 6"]),
        ("Soy vegana, ¿qué puedo cocinar?", ["Soy vegana"]),
        ("i like tea\nwhat time is it?", ["i like tea"]),
        ("So do I. My shift ends at 5. I cycle home.", ["So do I.", "My shift ends at 5.", "I cycle home."]),
        ("我住在北京。你呢？我喜欢茶。", ["我住在北京。", "我喜欢茶。"]),
    ],
)
def test_statements_are_picked_out(text, expected):
    assert find_statements(text) == expected


@given(st.text() | st.text("I am. She?\n-`,!"))
def test_whatever_is_kept_was_said_in_those_words(text):
    assert all(found.strip() and found in text for found in find_statements(text))
