"""What `mask` finds and what it leaves. The sentences are model-written and model-labelled."""

import re
import textwrap

import pytest

from memorist.models.messages import MessageInput
from memorist.text.secrets.detection import mask
from memorist.text.secrets.fingerprints import Fingerprints
from memorist.text.secrets.scanner import Scanner
from memorist.text.secrets.spans import replaced
from tests.support.secrets import API_KEY, CAPITALS, CARD, HEX, JWT, encoded, noise, private_key, with_check_digit

SPACED_CARD = " ".join(textwrap.wrap(CARD, 4))
AMEX = with_check_digit("37144963539843")
UUID = "3f2b8c1e-9a4d-4e7b-b6c5-1d2e3f4a5b6c"


def lines(text):
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]


# Each secret stands between ⟦ and ⟧.
TOLD = {
    "password": lines("""
        My password is ⟦hunter2⟧.
        my password is ⟦swordfish⟧
        My password is ⟦Sunshine⟧, don't tell anyone.
        My password is ⟦correct horse battery staple⟧.
        The wifi password is "⟦blue moon rising⟧" if you need it.
        The password for my Gmail account is ⟦Tr0ub4dor&3⟧ and I live in Oslo.
        The password to Office365 is ⟦p@ss.w0rd⟧.
        The password I use for Netflix is ⟦n3tfl1x!⟧
        I changed my password to ⟦Winter2024!⟧ yesterday.
        I changed my password from ⟦abc123⟧ to ⟦xyz789⟧.
        I set the password for the router to ⟦r0uter99⟧.
        I forgot my password, but the new one is ⟦Qw3rty!9⟧.
        I reset my password. It's ⟦m00nlight⟧ now.
        My password is too short, it's ⟦ab12⟧.
        My password, by the way, is ⟦Gr33nTea⟧
        My password was ⟦hunter2⟧ but now it's ⟦hunter3⟧
        The admin password on our staging box is ⟦Zebra-Crossing-Lamp⟧
        The wifi is HomeNet, password ⟦kangaroo⟧
        Ich habe mein Passwort auf ⟦Katze123⟧ geändert.
        Wi-Fiのパスワードは「⟦さくら2024⟧」です
        my password's ⟦t0psecret⟧
        Log in as admin with password ⟦Adm1n#22⟧ please.
        ⟦hunter2⟧ is my password.
        Use ⟦Zx9!kq⟧ as the password.
        pw: ⟦s3cr3t⟧
        user: bob, pass: ⟦b0bby!⟧
        Password:⟦abc123⟧
        Password - ⟦Fluffy_99⟧
        Here is my password:⏎⟦Xk29-pp⟧
        My password is **⟦Xk29pp⟧**.
        **Password:** ⟦Xk29pp⟧
        Password (work laptop): ⟦w0rk!lap⟧
        Username: ann⏎Password: ⟦marmalade⟧⏎Server: db1
        My passcode is ⟦482913⟧.
        My login is ann@example.com / ⟦Pa55word⟧
        The creds are admin:⟦Pa55word⟧.
        My username and password are ann and ⟦Pa55word⟧.
        Mi contraseña es ⟦mariposa⟧.
        La contraseña del banco es ⟦Gato#2024⟧ y vivo en Lima.
        Minha senha é ⟦abacaxi77⟧.
        Mon mot de passe est ⟦Soleil!23⟧.
        Mot de passe : ⟦Soleil23⟧
        Mein WLAN-Passwort lautet ⟦Blume_42⟧.
        La mia password è ⟦ciao1234⟧.
        Mijn wachtwoord is ⟦fiets2020⟧.
        Moje hasło to ⟦kotek123⟧.
        Мой пароль от почты — ⟦Зима2024⟧.
        Мой пароль ⟦qwerty123⟧
        Şifrem ⟦kedi1234⟧, İstanbul'da yaşıyorum.
        Kata sandi saya adalah ⟦rahasia99⟧.
        Mật khẩu của tôi là ⟦hoa12345⟧.
        كلمة المرور الخاصة بي هي ⟦qamar123⟧
        मेरा पासवर्ड ⟦chai@123⟧ है।
        我的密码是⟦abc12345⟧，请记住。
        我的邮箱密码：⟦dragon⟧
        パスワードは⟦sakura2024⟧です。
        제 비밀번호는 ⟦seoul!234⟧입니다.
        รหัสผ่านของฉันคือ ⟦thai1234⟧
        DB_PASSWORD=⟦postgres⟧⏎DB_HOST=localhost
        export PGPASSWORD='⟦a b c⟧'
        SMTP_PASS=⟦mailpass1⟧
        PASSWORD_PROD=⟦x9!kk2⟧
        {"user": "ann", "password": "⟦open sesame⟧", "age": 3}
        {\\"password\\": \\"⟦hunter2⟧\\"}
        db:⏎  password: ⟦changeit⟧⏎  port: 5432
        - name: DB_PASSWORD⏎  value: ⟦s3cret⟧
        connect(user="ann", password="⟦letmein⟧")
        dbPassword = '⟦letmein⟧';
        <password>⟦letmein⟧</password>
        Server=db;User Id=sa;Password=⟦My$ecret1⟧;Encrypt=true
        https://example.com/login?user=ann&password=⟦abc123⟧&next=home
        postgresql://app:⟦s3c@ret⟧@db.example.com:5432/shop
        redis://:⟦foobared⟧@localhost:6379
        curl -u ann:⟦letmein⟧ https://example.com
        mysql -u root -p⟦letmein⟧ shop
        tool --password ⟦l3tmein⟧ --verbose
        CREATE USER ann IDENTIFIED BY '⟦letmein⟧';
    """),
    "passphrase": lines("""
        My passphrase is ⟦purple monkey eats the dishwasher⟧.
        My seed phrase is ⟦witch collapse practice feed shame open despair creek road again ice least⟧
    """),
    "PIN": lines("""
        My PIN is ⟦4821⟧.
        the pin for my debit card is ⟦0042⟧
        PIN: ⟦1984⟧
        My bank PIN code is ⟦482913⟧.
        Mi PIN es ⟦4821⟧.
        Мой пин-код ⟦4821⟧.
        暗証番号は⟦4821⟧です
    """),
    "API key": lines(f"""
        Use ⟦{API_KEY}⟧ for the demo.
        密钥是⟦{API_KEY}⟧。
        ⟦sk-{"ant"}-api03-{noise(93)}AA⟧
        ⟦AK{"IA"}{noise(16, CAPITALS)}⟧ is the id.
        ⟦AI{"za"}{noise(35)}⟧
        ⟦sk_{"live"}_{noise(24)}⟧
        ⟦SG.{noise(22)}.{noise(43)}⟧
        ⟦AK{"IA"}{noise(16, CAPITALS)}⟧ / ⟦{noise(40)}⟧
        aws_secret_access_key = ⟦{noise(20)}/{noise(19)}⟧
        My API key is ⟦{noise(32, HEX)}⟧.
        My Heroku API key is ⟦{UUID}⟧.
        The key for the weather service is ⟦{noise(28)}⟧, keep it.
        My API key stopped working, can you check ⟦{noise(30)}⟧?
        X-Api-Key: ⟦{noise(20)}⟧
        {{"apiKey": "⟦{noise(700)}⟧"}}
        AccountName=shop;AccountKey=⟦{noise(86)}==⟧;EndpointSuffix=core.windows.net
        SECRET_KEY=⟦changeme⟧
    """),
    "token": lines(f"""
        ⟦gh{"p"}_{noise(36)}⟧
        ⟦github_{"pat"}_{noise(22)}_{noise(59)}⟧
        ⟦xo{"xb"}-1234567890-1234567890123-{noise(24)}⟧
        ⟦hf_{noise(34)}⟧ and ⟦gl{"pat"}-{noise(20)}⟧
        The cookie holds ⟦{JWT}⟧.
        Authorization: Bearer ⟦{noise(12)}⟧
        -H "Authorization: Basic ⟦{encoded("ann:letmein")}⟧"
        https://hooks.{"slack"}.com/services/⟦T0000/B0000/{noise(24)}⟧
        My token is ⟦{noise(40, HEX)}⟧
        AUTH_TOKEN=⟦{noise(500)}⟧ in production
    """),
    "secret": lines(f"""
        client_secret: ⟦{noise(24)}⟧
        JWT_SECRET=⟦keyboardcat⟧
    """),
    "card number": lines(f"""
        My card is ⟦{SPACED_CARD}⟧, expiring 12/27.
        ⟦{CARD}⟧
        Pay for the order with ⟦{SPACED_CARD.replace(" ", "-")}⟧.
        For order 1234 my Visa is ⟦{CARD}⟧.
        For the order: ⟦{SPACED_CARD}⟧ exp 12/27
        Amex ⟦{AMEX[:4]} {AMEX[4:10]} {AMEX[10:]}⟧
        ⟦{with_check_digit("222300312200322")}⟧ or ⟦{with_check_digit("601111111111111")}⟧
        卡号⟦{with_check_digit("621700001234567890")}⟧。
        My credit card number is ⟦1234 5678 9012 3456⟧.
    """),
    "security code": lines("""
        The CVV is ⟦123⟧.
        cvc: ⟦0421⟧
        CVV2 ⟦737⟧
    """),
    "ID number": lines("""
        It's ⟦219-09-9999⟧.
        My SSN is ⟦219099999⟧ and I live in Ohio.
        My social security number is ⟦219 09 9999⟧.
        ⟦AB 12 34 56 C⟧
        My National Insurance number is ⟦QQ 12 34 56 C⟧.
        My SIN is ⟦046 454 286⟧.
        ⟦2341 2341 2346⟧
        Aadhaar: ⟦123412341234⟧
        Sou ⟦529.982.247-25⟧.
        Meu CPF é ⟦52998224725⟧.
        ⟦12345678Z⟧ y ⟦X1234567L⟧
        我是⟦11010519491231002X⟧。
        My passport number is ⟦X1234567⟧.
        Passport no. ⟦C01X00T47⟧
        Мой паспорт ⟦45 08 123456⟧.
        My PAN is ⟦ABCDE1234F⟧.
        My driver's license number is ⟦D123-4567-8901⟧.
    """),
}

LOOK_ALIKES = lines(f"""
    My order number is {CARD}.
    Order #{CARD} has not arrived.
    {CARD} is my order number.
    Tracking number: {SPACED_CARD}
    Invoice {CARD} was paid by card.
    {{"orderId": "{CARD}"}}
    My order is 112-4839201-5738291.
    Where is my package? The number is {CARD}.
    The order number for the card reader is {CARD}.
    My library card number is {CARD}.
    It is 9400 {SPACED_CARD} 12.
    It is 1234 5678 9012 3456.
    IMEI {with_check_digit("35209900176148")}
    Part 219-09-9999 is out of stock.
    Call +1 415 555 0132, 415-555-0132 or +49 1512 3456789.
    The request was {UUID}.
    The idempotency key is {noise(24)}.
    Fixed the API key bug in commit {noise(40, HEX)}.
    ISBN 978-0-306-40615-7, published on 2019-03-04.
    I forgot my password.
    I forgot my password and my order number is AB12345.
    I forgot the password to my iPhone12.
    I changed my password in 2023.
    I changed my password on 2024-03-01.
    I changed my password to something stronger.
    My password is too short.
    My password is wrong!
    My password is expired.
    My password is not working.
    My password is 12 characters long.
    My password is stored in 1Password.
    My password is the same as before.
    My password manager is Bitwarden.
    The password reset ticket is INC0012345.
    **Use a Password Manager:** it helps.
    Try **Password Boss** or **Bitwarden**.
    $securePassword = ConvertTo-SecureString -String $plain
    New-Object PSCredential($adminName, $adminPassword)
    My password is super-strong.
    The password is Sarah's birthday.
    I log in with Google and Office365.
    net user <username> <password> /add
    A strong password is paramount.
    Password: at least 8 characters
    The password is case-sensitive.
    Mi contraseña es muy corta.
    Olvidé mi contraseña.
    Mein Passwort ist abgelaufen.
    Я забыл пароль.
    我忘记了密码，订单号是12345678。
    The key is under the mat.
    The key is consistency.
    The secret is patience.
    It is a token of my thanks.
    The token limit is 128000.
    My boarding pass is AB1234.
    Connect pin 13 to the LED.
    My PIN is 4 digits.
    I live in Delhi, pin code 110001.
    My passport expires on 2027-03-01.
    I renewed my passport in 2019.
    My public key is ssh-ed25519 {noise(68)}
    password = os.environ["DB_PASSWORD"]
    password = input("Password: ")
    connect(password=password, api_key=settings.api_key)
    def login(user: str, password: str):
    OPENAI_API_KEY=your-api-key-here
    API_KEY=${{API_KEY}}
    password: ********
    PASSWORD_MIN_LENGTH=12
    max_tokens=4096
    postgresql://USER:PASSWORD@HOST/NAME
    http://localhost:3000/users/@ann
    Authorization: Bearer <token>
    He is the bearer of bad news. Basic training starts soon.
    Use sk-learn-for-machine-learning-projects.
    A key file starts with -----BEGIN {"PRIVATE"} KEY----- and goes on.
""")


def check(marked, kind, asked=""):
    text, wanted = re.sub("[⟦⟧]", "", marked), re.sub("⟦.*?⟧", f"[redacted {kind}]", marked, flags=re.DOTALL)
    for given in (text, wanted):
        scanner = Scanner(Fingerprints())
        scanner.scan(MessageInput(role="assistant", content=asked))
        scan = scanner.scan(MessageInput(role="user", content=given))
        assert scan.masked.text == replaced(given, scan.spans) == wanted


@pytest.mark.parametrize(
    ("kind", "marked"), [(kind, each) for kind in TOLD for each in TOLD[kind]], ids=lambda text: text[:40]
)
def test_a_secret_is_masked_and_the_rest_is_kept(kind, marked):
    check(marked, kind)


@pytest.mark.parametrize("text", LOOK_ALIKES, ids=lambda text: text[:40])
def test_a_look_alike_is_kept(text):
    assert mask(text) == text


@pytest.mark.parametrize("rest", ["12/27 {}", "exp 12/27, cvv {}", "| 12/2027 | {}"])
def test_a_card_takes_its_security_code_with_it(rest):
    masked = mask(f"{SPACED_CARD} {rest.format(123)}")
    assert masked == f"[redacted card number] {rest.format('[redacted security code]')}"


@pytest.mark.parametrize(
    "key",
    [
        private_key(),
        private_key("OPENSSH PRIVATE KEY"),
        private_key("PRIVATE KEY", lines=400),
        private_key("PGP PRIVATE KEY BLOCK").replace("-\n", "-\nVersion: GnuPG v2\n\n", 1),
        private_key().replace("-\n", "-\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n", 1),
        private_key().replace("\n", "\\n"),
        private_key().replace("\n", " "),
        private_key().replace("\n", "\r\n> "),
        private_key()[:150],
        private_key()[100:],
    ],
    ids=range(10),
)
def test_a_private_key_is_masked_in_any_layout(key):
    check(f"Here it is:\n⟦{key}⟧\nI live in Oslo.", "private key")


def test_a_public_key_and_a_certificate_are_kept():
    text = f"{private_key('PUBLIC KEY')}\n{private_key('CERTIFICATE')}"
    assert mask(text) == text


@pytest.mark.parametrize(
    ("asked", "marked", "kind"),
    [
        ("What's your password?", "⟦hunter2!x⟧", "password"),
        ("What's your password?", "⟦swordfish⟧", "password"),
        ("Please enter your password. I will wait.", "Sure, it's ⟦hunter2⟧, thanks", "password"),
        ("here's my wifi password", "⟦hunter2⟧", "password"),
        ("¿Cuál es tu contraseña?", "⟦gato1234⟧", "password"),
        ("你的密码是什么？", "⟦abc12345⟧", "password"),
        ("And your PIN?", "⟦4821⟧", "PIN"),
        ("Can I have your SSN?", "⟦219 09 9999⟧", "ID number"),
        ("Paste your API key.", f"⟦{noise(32)}⟧", "API key"),
        ("What's your password?", "I forgot", None),
        ("What's your password?", "Sorry", None),
        ("Did you reset your password?", "Yesterday", None),
        ("Which password manager do you use?", "Bitwarden", None),
        ("When did you change your PIN?", "2023", None),
        ("Forgot your password? What's your order number?", "AB12345", None),
        ("What's your order number?", CARD, None),
        ("How will you settle the order?", f"⟦{CARD}⟧", "card number"),
        ("My password is hunter2", "R2D2", None),
    ],
)
def test_a_reply_is_read_with_its_question(asked, marked, kind):
    check(marked, kind, asked)


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("My password is ⟦Tr0ub4dor&3⟧. I have used ⟦Tr0ub4dor&3⟧ for my bank.", "password"),
        ("⟦Tr0ub4dor&3⟧ stopped working. Is it too weak? My password is ⟦Tr0ub4dor&3⟧", "password"),
        ("Connect to postgres://ann:⟦s3cr3tPw9⟧@db.example.com/shop\nand type ⟦s3cr3tPw9⟧ if it asks.", "password"),
        ("My PIN is ⟦4821⟧, so press ⟦4821⟧ and not 948210.", "PIN"),
    ],
)
def test_a_secret_is_masked_wherever_its_own_message_repeats_it(marked, kind):
    check(marked, kind)


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        (
            "site,username,password\nbank,ann,⟦Zebra!9921x⟧\nmail,ann@example.com,⟦swordfish⟧\n\nCan you sort these?",
            "password",
        ),
        ('"Site","Password","Note"\r\n"bank","⟦a,b;9921x⟧","old, but good"\r\n"mail","⟦hunter2⟧",""', "password"),
        ("name;Passwort\nAnn;⟦Gänse77⟧\nBo;⟦sonnenblume⟧", "password"),
        ("user\tpassword\tage\nann\t⟦hunter2⟧\t41\nbo\t\t39\ncy\t⟦kangaroo⟧\t28", "password"),
        (
            "Mine:\n\n| Site | Password |\n|-|:-:|\n| A | `⟦Zebra!9921x⟧` |\n| B | ⟦blue moon rising⟧ |\n| C | none |",
            "password",
        ),
        ("USER     PASSWORD\n-----    --------\nann      ⟦hunter2⟧\nbo       ⟦Xq7!red⟧", "password"),
        ("site, user, password\nbank, ann, ⟦Zebra!9921x⟧", "password"),
        (
            "| Setting | Value |\n| - | - |\n| Name | Home5G |\n| Wifi password | ⟦swordfish⟧ |\n| Band | 2400 |",
            "password",
        ),
        ("card,PIN\nvisa,⟦4821⟧\namex,⟦0077⟧", "PIN"),
        (f"| Service | API key |\n| - | - |\n| Maps | ⟦{noise(32)}⟧ |", "API key"),
        ("# Flat\n\n## Wifi password\n\n⟦Zebra!9921x⟧\n\n## Bins\n\nTuesday", "password"),
        ("### Password\n⟦swordfish⟧", "password"),
        ("**Wifi password**\n\n```\n⟦Zebra!9921x⟧\n```", "password"),
        ("Wifi password\n=============\n\nIt is ⟦Zebra!9921x⟧ on both floors.", "password"),
        ("Guide > Wifi password\n\nGuests can join with `⟦Zebra!9921x⟧` in any room.", "password"),
        ("wifi password\n⟦Zebra!9921x⟧", "password"),
        ("## Wifi password\n⟦correct horse battery staple⟧", "password"),
        ("Hi, here are my logins\nsite,password\nbank,⟦Zebra!9921x⟧", "password"),
        ("except OSError:\n    pass\nsend_timeout=30", ""),
        ("need new password\nasap", ""),
        ("## Door PIN\n\n- ⟦4821⟧", "PIN"),
        ("| Page | Password required |\n|---|---|\n| Admin | always |\n| Home2 | never |", ""),
        ("| Site | Password |\n|---|---|\n| Bank | yes |\n| Mail | in the vault |\n| Gym | ******** |", ""),
        ("| Key | Meaning |\n|---|---|\n| timeout | Seconds to wait |\n| max_retries | Tries |", ""),
        ("| Field | Type |\n|---|---|\n| password | string |\n| email | varchar(255) |", ""),
        ("Forgot password, please help\nThanks, Johnny", ""),
        ("## Reset your password\n\nOpen the settings page, and choose Security.", ""),
        ("PwC\nConsultant\n2019 - 2020", ""),
        ("update_password(user_email, new_password)\nlog(user_email, now2)", ""),
        ("MYSQL_PASSWORD: ${MYSQL_PASSWORD}\nvolumes:\n  - db_data:/var/lib/mysql", ""),
        ("## Password policy\n\nNIST-800 applies.", ""),
        ("## Passwords\n\nWe hash them with bcrypt, and have done so since 2019.", ""),
    ],
    ids=lambda text: text[:30],
)
def test_a_secret_is_found_in_a_table_or_under_a_heading(marked, kind):
    check(marked, kind)


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("I've noted ⟦Tr0ub4dor&3⟧ as your password, and Oslo as your home.", "password"),
        ("**⟦Tr0ub4dor&3⟧** is now your new wifi password on both routers.", "password"),
        ("I saved `⟦Tr0ub4dor&3⟧` (your password).", "password"),
        ("Set ⟦Tr0ub4dor&3⟧ as password", "password"),
        ("⟦4821⟧ will be her PIN from Monday.", "PIN"),
        ("I've noted KeePass2 as your password manager.", ""),
        ("Call 08001234 for your PIN.", ""),
    ],
)
def test_a_value_before_its_label_is_masked(marked, kind):
    check(marked, kind)


@pytest.mark.parametrize(
    ("asked", "marked", "kind"),
    [
        ("My password is Tr0ub4dor&3!", "Got it: ⟦Tr0ub4dor&3⟧, and Oslo.", "password"),
        ("My password is kangaroo. " + "I like the sea. " * 99, "I like ⟦kangaroo⟧. " * 40, "password"),
        ("My PIN is 4821", "⟦4821⟧ it is, for order 948210.", "PIN"),
        ('My password is "password"', "Choose a better password.", ""),
        ("I live in Oslo, in flat B2041.", "B2041 in Oslo, noted.", ""),
    ],
    ids=lambda text: text[:30],
)
def test_a_secret_of_the_message_before_is_masked_where_it_is_repeated(asked, marked, kind):
    check(marked, kind, asked)


def test_a_putty_key_is_masked():
    check(
        f"Comment: home\n⟦Private-Lines: 2\n{noise(64)}\nabcD12==\nPrivate-MAC: {noise(40, HEX)}⟧\nThanks",
        "private key",
    )
