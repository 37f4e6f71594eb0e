"""`kemflow.keys`, against files built by hand and against `cryptography`."""

import base64
import datetime
import gzip
import os
import sys

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mlkem
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    pkcs12,
)

import kemflow
from kemflow import DeviceError, InvalidCiphertextError, InvalidKeyError, UsageError, keys
from support import ML_KEM, flipped, run
from support.key_files import (
    SEED,
    base64url,
    certificate,
    forms,
    jwk,
    key_usage,
    pair,
    pem,
    pkcs8,
    private_der,
    spki,
    tlv,
)
from support.saving import SAVED_AS

SCHEME = "ML-KEM-512"
EK, DK = pair(SCHEME)
PUBLIC_PEM = pem("PUBLIC KEY", spki(SCHEME, EK))
CERTIFICATE_PEM = pem("CERTIFICATE", certificate(spki(SCHEME, EK)))
PRIVATE_PEM = pem("PRIVATE KEY", private_der(SCHEME, "seed"))


@pytest.mark.parametrize("scheme", ML_KEM)
def test_each_format_and_form_is_written_and_read_exactly(csim, scheme):
    ek, dk = pair(scheme)
    key = keys.generate(csim, scheme, seed=SEED)
    files = {"der": spki(scheme, ek), "raw": ek, "hex": f"{ek.hex()}\n".encode()}
    for format, data in {**files, "pem": pem("PUBLIC KEY", files["der"]).encode()}.items():
        assert key.public.encode(format) == data
        assert keys.load_public(data) == keys.PublicKey(scheme, ek)
    for form in keys.FORMS:
        der, bare = private_der(scheme, form), {"seed": SEED, "expanded": dk}.get(form)
        files = {"der": der, "pem": pem("PRIVATE KEY", der).encode()}
        files |= {"raw": bare, "hex": f"{bare.hex()}\n".encode()} if bare else {}
        for format, data in files.items():
            assert key.encode(format, form) == data
            named = scheme if bare == SEED and format in ("raw", "hex") else None
            expected = keys.PrivateKey(scheme, dk, None if form == "expanded" else SEED)
            assert keys.load_private(data, csim, named) == expected


@pytest.mark.parametrize("encoding", [Encoding.PEM, Encoding.DER])
@pytest.mark.parametrize("size", [768, 1024])
def test_keys_ciphertexts_and_secrets_pass_both_ways_with_cryptography(device, size, encoding):
    kem, format = device.kem(f"ML-KEM-{size}"), "pem" if encoding == Encoding.PEM else "der"
    theirs = getattr(mlkem, f"MLKEM{size}PrivateKey").generate()
    their_public = theirs.public_key().public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo)
    secret, ciphertext = kem.encaps(keys.load_public(their_public).ek)
    assert theirs.decapsulate(ciphertext) == secret
    their_private = theirs.private_bytes(encoding, PrivateFormat.PKCS8, NoEncryption())
    assert kem.decaps(keys.load_private(their_private, device).dk, ciphertext) == secret

    ours = keys.generate(device, kem.name)
    public = getattr(serialization, f"load_{format}_public_key")(ours.public.encode(format))
    secret, ciphertext = public.encapsulate()
    assert kem.decaps(ours.dk, ciphertext) == secret
    private = getattr(serialization, f"load_{format}_private_key")(ours.encode(format), None)
    assert private.decapsulate(ciphertext) == secret


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_a_text_file_however_saved(csim, saved_as):
    save = SAVED_AS[saved_as]
    wrapped = "\n".join(EK[at : at + 16].hex(":").upper() for at in range(0, len(EK), 16))
    for text in (PUBLIC_PEM, wrapped, CERTIFICATE_PEM, jwk(SCHEME, priv=None)):
        assert keys.load_public(save(text)).ek == EK
        assert keys.load_ciphertext(save(f"{EK[:768].hex()}\n")) == EK[:768]
    for text in (PRIVATE_PEM, f"{SEED.hex()}\n", jwk(SCHEME)):
        assert keys.load_private(save(text), csim, SCHEME).dk == DK


@pytest.mark.parametrize(
    "text",
    [
        f"Bag Attributes\n    friendlyName: clé\n{PUBLIC_PEM}ML-KEM-512 Public-Key:\n",
        PUBLIC_PEM.replace("\n", " "),
        PUBLIC_PEM.replace("\n", "\\n"),
        PUBLIC_PEM.replace("BEGIN PUBLIC KEY", "begin public key"),
        PRIVATE_PEM + PUBLIC_PEM,
        base64.b64encode(spki(SCHEME, EK)).decode(),
        base64url(EK),
        jwk(SCHEME, priv=None, kid="did:example:1#key-1"),
        f'{{"keys": [{{"kty": "RSA"}}, {jwk(SCHEME, priv=None)}]}}',
        spki(SCHEME, EK).hex(),
        f"0x{EK.hex()}  # Alice's",
        ", ".join(f"0x{byte:02X}" for byte in EK),
    ],
    ids=lambda text: repr(text[:32]),
)
def test_a_key_as_people_paste_it(text):
    assert keys.load_public(text.encode()).ek == EK


@pytest.mark.parametrize("start", [b"\x1f\x8b\x08", b"0>", b"#", b"\xff\xfe", b"a\0", bytes(64)])
def test_raw_bytes_may_begin_like_another_format(csim, start):
    seed = (start + SEED)[:64]
    assert keys.load_private(seed, csim, SCHEME).seed == seed


def test_any_bytes_of_the_right_length_are_a_ciphertext():
    assert keys.load_ciphertext(b"A" * 768, SCHEME) == b"A" * 768


@pytest.mark.parametrize(
    "der",
    [
        pkcs8(SCHEME, SEED),
        pkcs8(SCHEME, tlv(0x04, SEED)),
        pkcs8(SCHEME, DK),
        pkcs8(SCHEME, tlv(0x04, DK, EK)),
        pkcs8(SCHEME, tlv(0x80, SEED), key_usage(), tlv(0x81, b"\0", EK), version=1),
        private_der(SCHEME, "seed") + b"\n",
    ],
    ids=["bare seed", "wrapped seed", "bare dk", "dk then ek", "attributes and ek", "line end"],
)
def test_the_rarer_forms_of_pkcs_8(csim, der):
    assert keys.load_private(der, csim).dk == DK


def test_raw_bytes_are_ml_kem_unless_the_scheme_says_otherwise(csim):
    ek, dk = pair("Kyber512")
    assert keys.load_public(ek).scheme == SCHEME
    assert keys.load_public(ek, "kyber-512").scheme == "Kyber512"
    assert keys.load_private(SEED, csim, "Kyber512").encode() == dk
    with pytest.raises(UsageError, match="a raw seed does not say which parameter set"):
        keys.load_private(SEED, csim)
    with pytest.raises(InvalidKeyError, match="is for ML-KEM-512, not Kyber512"):
        keys.load_public(PUBLIC_PEM.encode(), "Kyber512")
    with pytest.raises(InvalidKeyError, match="length of ML-KEM-512, not of Kyber768"):
        keys.load_public(ek, "Kyber768")
    with pytest.raises(UsageError, match="Kyber512 has no standard PEM form"):
        keys.PublicKey("Kyber512", ek).encode("pem")


KYBER_OID = bytes.fromhex("2b0601040181b01a050601")  # 1.3.6.1.4.1.22554.5.6.1
BAD_KEYS = [
    (pkcs8(SCHEME, forms(flipped(SEED), DK)["both"]), "seed and the expanded key disagree"),
    (pkcs8(SCHEME, forms(SEED, flipped(DK, -1))["both"]), "seed and the expanded key disagree"),
    (flipped(DK, 1, 2), "pairwise check"),
    (flipped(DK, -40), "hash check"),
    (DK[:768] + b"\xff" * 3 + DK[771:], "modulus check"),
    (pkcs8(SCHEME, tlv(0x04, DK, flipped(EK))), "not that of its private key"),
    (pkcs8("ML-KEM-768", tlv(0x04, DK)), "expanded key of ML-KEM-768 has 2400 bytes, not 1632"),
    (pkcs8(SCHEME, tlv(0x80, SEED[:32])), "no known form: a seed has 64 bytes"),
    (pkcs8(SCHEME, tlv(0x80, SEED), version=2), "unknown version"),
    (spki(SCHEME, EK, parameters=tlv(0x05)), "has parameters"),
    (private_der(SCHEME, "seed")[:64], "damaged or cut short"),
    (private_der(SCHEME, "seed") + b"more", "damaged or cut short"),
    (PUBLIC_PEM.encode(), "it is a public key"),
    (EK, "it is a public key"),
    (PRIVATE_PEM.encode()[:64], "cut short"),
    (PRIVATE_PEM.encode() * 2, "2 PRIVATE KEY blocks"),
    (PRIVATE_PEM.replace("MF", "M?").encode(), "base64 is damaged"),
    (SEED.hex()[:-1].encode(), "odd number of digits"),
    (SEED.hex().replace("0", "O").encode(), "no hex digit"),
    (SEED[:32].hex().encode(), "no raw key has 32 bytes"),
    (b"This is no key, though it has just as many letters as a seed: 64", "it is text"),
    (DK[:-1], "no raw key has 1631 bytes"),
    (tlv(0x30, tlv(0x05) * 32_767), "limit of 64 KiB"),
    (certificate(spki(SCHEME, EK)), "holds only a public key"),
    (tlv(0x30, tlv(0x30, tlv(0x06, KYBER_OID)), tlv(0x03, b"\0", EK)), "round-3 Kyber"),
    (jwk(SCHEME, pub=base64url(flipped(EK))).encode(), "the public key in the file is not"),
    (jwk(SCHEME, priv=base64url(SEED[:32])).encode(), "priv has 64 bytes, not 32"),
    (jwk(SCHEME, priv=5).encode(), "priv is not base64url"),
    (jwk(SCHEME, kty="OKP").encode(), "no ML-KEM key, but OKP"),
    (jwk(SCHEME, alg="ML-DSA-44").encode(), "its alg one of"),
    (jwk(SCHEME).encode()[:-9], "not whole JSON"),
    (f'{{"keys": [{jwk(SCHEME)}, {jwk("ML-KEM-768")}]}}'.encode(), "has 2 ML-KEM keys"),
]


@pytest.mark.parametrize(("data", "reason"), BAD_KEYS, ids=[reason for _, reason in BAD_KEYS])
def test_a_bad_key_is_refused_with_its_reason(csim, tmp_path, data, reason):
    (tmp_path / "bad.key").write_bytes(data)
    with pytest.raises(InvalidKeyError, match=rf"bad\.key: .*{reason}"):
        keys.load_private(tmp_path / "bad.key", csim)


@pytest.mark.parametrize("encoding", [Encoding.PEM, Encoding.DER])
def test_a_file_of_another_kind_is_named(csim, encoding):
    signer, password = ed25519.Ed25519PrivateKey.generate(), b"hunter2"
    locked = serialization.BestAvailableEncryption(password)
    day, nobody = datetime.datetime(2025, 1, 1), x509.Name.from_rfc4514_string("CN=test")
    request = x509.CertificateSigningRequestBuilder(nobody).sign(signer, None)
    issued = x509.CertificateBuilder(nobody, nobody, signer.public_key(), 1, day, day)
    curve = ec.generate_private_key(ec.SECP256R1())
    files = {
        "encrypted": signer.private_bytes(encoding, PrivateFormat.PKCS8, locked),
        "certificate's key is for Ed25519": issued.sign(signer, None).public_bytes(encoding),
        "certificate request": request.public_bytes(encoding),
        "for Ed25519,": signer.private_bytes(encoding, PrivateFormat.PKCS8, NoEncryption()),
        "for EC,": curve.public_key().public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo),
        "EC PRIVATE KEY|no ML-KEM key": curve.private_bytes(
            encoding, PrivateFormat.TraditionalOpenSSL, NoEncryption()
        ),
        "PKCS #12": pkcs12.serialize_key_and_certificates(None, signer, None, None, locked),
    }
    for reason, data in files.items():
        with pytest.raises(InvalidKeyError, match=reason):
            keys.load_private(data, csim)


def test_a_certificate_gives_its_public_key():
    signer = ed25519.Ed25519PrivateKey.generate()
    theirs = mlkem.MLKEM768PrivateKey.generate().public_key()
    day, nobody = datetime.datetime(2025, 1, 1), x509.Name.from_rfc4514_string("CN=test")
    issuer = x509.CertificateBuilder(nobody, nobody, signer.public_key(), 1, day, day)
    issuer = issuer.sign(signer, None).public_bytes(Encoding.PEM).decode()
    info = theirs.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    leaf = x509.load_der_x509_certificate(certificate(info, signature=bytes(49_856)))  # SLH-DSA's
    text = leaf.public_bytes(Encoding.PEM).decode()
    expected = keys.PublicKey("ML-KEM-768", theirs.public_bytes_raw())
    assert keys.load_public(leaf.public_bytes(Encoding.DER)) == expected
    for chain in (text, text + issuer, issuer + text):
        assert keys.load_public(chain.encode()) == expected
    with pytest.raises(InvalidKeyError, match="certificates for 2 ML-KEM keys"):
        keys.load_public((text + CERTIFICATE_PEM).encode())


def test_a_source_that_cannot_be_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "long").write_bytes(bytes(2**20 + 1))
    sources = [
        (tmp_path / "absent", "absent: cannot read it: No such file"),
        (tmp_path / "pipe", "not a regular file"),
        (tmp_path / "long", "limit of 1 MiB"),
        (gzip.compress(bytes(2**20 + 1)), "limit of 1 MiB"),
        (b"", "empty"),
        (None, "not by NoneType"),
    ]
    for source, reason in sources:
        with pytest.raises(UsageError, match=reason):
            keys.load_public(source)


def test_seeds_and_checks_need_the_device(csim):
    with kemflow.open("csim") as closed:
        pass
    for data in (PRIVATE_PEM.encode(), DK):
        with pytest.raises(DeviceError, match="closed"):
            keys.load_private(data, closed)


def test_no_secret_is_in_a_repr_or_an_error(csim):
    assert repr(keys.PrivateKey(SCHEME, DK, SEED)) == "PrivateKey(scheme='ML-KEM-512')"
    for text in (PRIVATE_PEM, SEED.hex(), base64.b64encode(SEED).decode()):
        with pytest.raises(UsageError, match=r"^no such file; give a file's name, not its [^:]*$"):
            keys.load_private(text, csim)


def test_saving_and_loading(csim, tmp_path):
    key = keys.PrivateKey(SCHEME, DK, SEED)
    key.save(tmp_path / "key.der")
    key.public.save(str(tmp_path / "key.pub"))
    keys.save_secret(tmp_path / "secret", SEED[:32], "hex")
    keys.save_ciphertext(tmp_path / "ct", EK[:768])
    assert (tmp_path / "key.der").read_bytes() == private_der(SCHEME, "seed")
    assert (tmp_path / "key.pub").read_text() == PUBLIC_PEM
    assert keys.load_secret(tmp_path / "secret") == SEED[:32]
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("key.der", "secret")} == {0o600}
    with pytest.raises(InvalidCiphertextError, match="of ML-KEM-768 has 1088 bytes, not 768"):
        keys.load_ciphertext(tmp_path / "ct", "ML-KEM-768")
    with pytest.raises(InvalidKeyError, match="it is a private key"):
        keys.load_public(tmp_path / "key.der")
    with pytest.raises(UsageError, match="exists"):
        key.save(tmp_path / "key.der", form="both")
    key.save(tmp_path / "key.der", form="both", overwrite=True)
    assert keys.load_private(tmp_path / "key.der", csim) == key
    with pytest.raises(UsageError, match="has no seed"):
        keys.PrivateKey(SCHEME, DK).encode(form="seed")


def test_importing_loads_no_asn_1_library():
    program = "import sys, kemflow; kemflow.keys.generate; print(*sys.modules)"
    assert not {"pyasn1", "cryptography"} & set(run(sys.executable, "-c", program).stdout.split())
