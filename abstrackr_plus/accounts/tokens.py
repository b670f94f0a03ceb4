from abstrackr_plus.accounts.models import Token, User, digest_of, new_secret


def issue_token(user: User, name: str) -> tuple[Token, str]:
    """Returns the token and its secret, which cannot be read again."""
    secret = new_secret()
    return Token.objects.create(user=user, name=name, digest=digest_of(secret)), secret
