"""What an action raises when it will not do as asked. Pages and the API both show the message as it is."""


class Refusal(Exception):
    """The request cannot be met. The message says why, in plain words, and how to mend it."""

    status = 400


class NotAllowed(Refusal):
    """This person's role does not allow it."""

    status = 403


class Clash(Refusal):
    """It contradicts something that has already happened."""

    status = 409


class Unavailable(Refusal):
    """Something that the site depends on is not answering. Trying again later may work."""

    status = 503
