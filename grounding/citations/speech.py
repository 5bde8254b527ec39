"""Sentences that claim nothing. The door is narrow: every clause must fit."""

import regex

from grounding.text.tokens import words

_CARER = (
    r"(?:(?:your|a|an|the|his|her|their|our) )?(?:(?:own|local|usual|childs|prescribing) )?"
    r"(?:doctor|gp|pharmacist|pharmacy|nurse|midwife|prescriber|specialist|clinician|dentist"
    r"|(?:health ?care|medical|care) (?:provider|professional|team))"
)
_CARERS = rf"{_CARER}(?: (?:or|and)? ?{_CARER})*"
_IT = r"(?:it|this|that|these|them|any of (?:this|these|them|that)|anything)"
_UNSURE = (
    r"(?:if|when|whenever|should) (?:you (?:are |feel |re )?|youre )(?:still |at all |ever )?"
    rf"(?:unsure|not sure|uncertain|worried|concerned)(?: about {_IT})?|(?:if|when) in "
    r"(?:any )?doubt"
    r"|if you have (?:any )?(?:other |more |further )?(?:questions|concerns|doubts|worries)"
    r"(?: or (?:questions|concerns))?"
)
_FILLER = r"(?:so|and|but|though|please|just|always|also|again|of course|in that case|as always)"
_CLAUSES = (
    # greetings and farewells
    r"(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there)?|take care|all the best"
    r"|best wishes",
    r"(?:thanks|thank you)(?: (?:so|very) much)?"
    r"(?: for (?:asking|checking|your (?:question|message)|reaching out|letting me know"
    r"|getting in touch))?",
    r"youre welcome|good luck|get well soon|congratulations",
    r"(?:(?:thats|that is|this is|its|what) )?(?:an? )?(?:really |very )?"
    r"(?:good|great|important|sensible|fair|excellent|understandable) (?:question|thing to (?:ask"
    r"|check))(?: to ask)?",
    r"(?:im |i am |id be )?(?:happy|glad) (?:to help|you asked|you checked)(?: with that)?",
    r"(?:i )?hope (?:that|this) (?:helps|answers your question|is helpful)",
    r"(?:i )?hope you feel better(?: soon)?",
    r"(?:let me know|feel free to ask) if (?:you (?:have|need)|theres|there is) (?:any |anything )?"
    r"(?:else|other|more|further)?(?: ?questions| ?help| i can help with)?",
    # sympathy
    r"(?:im |i am )?(?:so |very |really )?sorry(?: to hear (?:that|this|about that))?",
    r"(?:that|this|it) (?:must be|must feel|sounds) (?:really |very |so |quite )?"
    r"(?:worrying|frightening|scary|unsettling|unpleasant|uncomfortable|painful|stressful|hard"
    r"|difficult|tough|frustrating)",
    r"i (?:can )?understand(?: your (?:concern|worry))?",
    # disclaimers
    r"(?:im|i am) (?:just |only )?(?:an ai|an assistant|an ai assistant)|(?:im |i am )?not an? "
    r"(?:doctor|pharmacist)",
    r"this (?:information )?(?:is not|isnt) (?:a substitute for )?(?:professional )?"
    r"(?:medical )?advice",
    # plain referrals
    rf"(?:(?:you (?:can|could|should)|its best to|it is best to|id suggest you|do) )?"
    r"(?:ask|check with|talk to|talk with|speak to|speak with|consult|contact"
    rf"|have a word with) {_CARERS}"
    rf"(?: (?:about {_IT}|for (?:advice|guidance|more (?:information|advice|details))"
    r"|to be sure))?",
    rf"{_CARERS} (?:can|will be able to|should be able to) (?:help|advise)(?: you)?"
    rf"(?: with {_IT})?",
    _UNSURE,
    _FILLER,
)
_CLAUSE = "|".join(f"(?:{clause})" for clause in _CLAUSES)
_NO_CLAIM = regex.compile(rf"(?:(?:{_CLAUSE}) )+")
_SOURCES = regex.compile(r"(?:sources?|references?|citations?) ")
_LONGEST = 60  # words


def claims_nothing(text: str) -> bool:
    spoken = words(text)
    line = "".join(f"{word} " for word in spoken)
    return len(spoken) <= _LONGEST and bool(_NO_CLAIM.fullmatch(line) or _SOURCES.fullmatch(line))
