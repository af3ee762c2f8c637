"""Words that tell talk about credentials from credentials."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = words("""
    a about after all also always an and any are as ask at be because been before but by can could
    did do does each every for from had has have her here his how i if in into is it its just may me
    more must my never no none not nothing now of off on once one only or other our out over per
    same see should so some something still than that the their them then there these they this
    those to too under until up us via was we were what whatever when where which who will with
    within without would yes you your
""")

# What is said of a password in place of giving it.
STATE_WORDS = words("""
    absent active arg argument auto automatic available bad blank bool boolean broken case changed
    character characters confidential current default different disabled elsewhere empty enabled
    expired false field fine forbidden generated given good hashed hidden identical incorrect input
    insensitive internal invalid kept known long lost managed mandatory manual masked missing
    encoded encrypted needed new nil null number obsolete old omitted optional personal plain plaintext private
    prompt provided public random redacted removed required revoked rotated safe sample secure sensitive
    set shared short single stale stored str strict string strong tbd temporary text time todo true
    unchanged undefined unique unknown unset unused use used valid value varchar variable weak wrong
""")

# Names of algorithms, products and parts of systems: a value made of these names something.
TECHNICAL_WORDS = words("""
    access account admin aes api app argon arm auth aws azure base basic bcrypt bearer beta
    bitwarden blake branch bucket build cache cbc cert chacha ci cli client cloud cluster config
    credential credentials creds curve dashlane db dev docker doppler dsa east ec ecdsa ed entra env
    es fido file form gcm gcp get git github gitlab google gpg handler hash header hkdf hmac host hs
    html http https iam id ios ipv iso item java js json jwt kdf keepass kerberos key keychain
    keycloak keyring keys keyvault kms lastpass ldap linux local login macos manager mariadb md mfa
    mongo mongodb mssql mysql name nist node ntlm oauth office route oidc okta openssl otp param pass passkey
    passwd password passwords pbkdf pg pgp php pkce pkcs policy poly postgres postgresql preview
    prod production provider pwd py python rabbitmq redis ref refresh release request reset rfc root
    rs rsa saml sandbox scram scrypt sdk secret secrets server service session settings sha soc sops
    chars max min react next django rails nginx kafka slack stripe smtp webhook signing
    sql sqlite src ssh ssl ssm sso staging store test testing tls token tokens totp ubuntu url user
    username utf uuid vault version vpn webauthn west windows wpa xc xml yaml yubikey
    array ascii buffer bytes fa float ghz hex int latin prime secp uint yubi
    alpine android centos chrome chromium debian fedora firefox ipad iphone microsoft rhel
""")

FAMOUS_PASSWORDS = words("""
    abc123 admin123 iloveyou letmein opensesame passw0rd password1 password123 qwerty qwertyuiop
    root123 secret123 swordfish trustno1
""")

# After a label, these show that something else is meant: a password *policy*, a token *budget*.
ATTRIBUTES = words("""
    address age algo algorithm alias arn auth authentication based bucket budget bug cache change
    changes check class column command complexity cost count counts decision decisions digest dir
    endpoint entry env error example exchange expiration expires expiry field file files finding
    findings fingerprint fix flow form format generator handler hash hasher hashes hashing header hint history
    id identifier ids input insight issue issuer iterations kind label len length lifetime limit limits link
    location management manager managers max method min mint mode model module name names network output page pair
    parser path pattern point points policy prefix prompt provider recovery ref reference refresh
    regex report requirements reset resets ring rotation rounds rule rules salt
    scan scanner scanning schema scope
    scopes screen server service sha size source ssid storage store strength suffix template test tests
    timeout ttl type uri url usage validation validator var variable vault verifier version window
""")

# Before "key" or "token", these show that it is not a credential.
OPEN_QUALIFIERS = words("""
    anon blob bucket cache cancellation composite config continuation correlation cursor
    dedup dedupe design dict encoded flag foreign gpg group hash host idempotence idempotency
    index issue item jira kms lock lookup map message next object page pagination partition pgp primary recv
    project pub public publishable query react record redis resume routing row s3 shard site
    sort storage surrogate sync translation unique verification version
    asset board doc document entity event experiment feature file folder request sheet socket spreadsheet
    table task thread trace
""")

# Before a value, these show that it names a place or a thing and is not the credential itself.
POINTERS = words("""
    at branch bucket build by called cf checksum client commit digest doc entry etag file fingerprint
    folder for from hash host id image in inside issue item job md5 name named of on per pod pr
    project ref release request rev revision run see server sha sha1 sha256 since ssid tag tenant
    ticket trace under user username uuid vault version via zone
""")

# "is", in the languages whose word for password is known.
COPULAS = words("""
    is was are were be becomes became remains stays reads equals es era será son ist lautet war
    heißt est était sera è é foi är er var jest je este adalah là это є είναι هي هو היא है
""")

# After a label, these begin to say whose it is: the password *for* staging.
QUALIFIER_OPENERS = words("""
    for of on to at that which used has had have will should must got currently now still
    de del della di do da du für van voor pour para
""")

# Anywhere between a label and its "is", these do the same: the password Mara *gave me* is.
RELATIVE_WORDS = words("chose gave i me picked sent shared us use uses we you")

CHANGE_VERBS = words("""
    bumped change changed changes default defaults reset resets rolled rotate rotated set sets
    switched update updated cambiada cambió cambié geändert gesetzt zurückgesetzt changé alterada
""")

# Between "is" and the value.
FILLERS = CHANGE_VERBS | words("""
    actually again ahora agora aktuell also always back been currently désormais jetzt just literally
    maintenant now nu nun ora really simply still temporarily to today usually теперь
""")

# Before a value further from its label, these offer it for use.
CUES = words("and avec com con enter met mit now still try type use uses using with с")
