from grounding.errors import *
from grounding.standalone import read
