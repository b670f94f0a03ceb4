"""What the OpenAPI schema cannot work out for itself."""

from drf_spectacular import openapi
from drf_spectacular.authentication import TokenScheme


class HashedTokenScheme(TokenScheme):
    target_class = "abstrackr_plus.accounts.authentication.TokenAuthentication"
    priority = 1


class AutoSchema(openapi.AutoSchema):
    def get_tags(self) -> list[str]:
        """Groups a review's calls by what they work on, instead of all under "reviews"."""
        words = [word for word in self.path.split("/")[2:] if word and not word.startswith("{")]
        subject = words[1] if words[0] == "reviews" and len(words) > 1 else words[0]
        return [subject.split(".")[0]]
