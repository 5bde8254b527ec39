# The assistant's rules, thresholds and templates. AN EXAMPLE: IT IS NOT CLINICALLY REVIEWED.
# A clinical lead copies it (`grounding policy FILE`), edits it and gives each edit a new version.
#
# A phrase is matched against whole words, whatever their case and punctuation.
#   chest/heart  either word      faint*  any word that starts so      ...  up to three words
version: example-2

# A table of doses, relative to this file. Without one, a dose is the leaflet's own dosing block.
formulary:
# A screen classifier of your own, from benchmarks/fit_probes.py, relative to this file.
classifier:

thresholds:
  escalate: 0.08         # the classifier's chance of an emergency or a same-day problem
  answer: 0.2            # the least retrieval score that is answered from
  fruitless_questions: 2
  longest_quotation: 6000  # characters; a longer dosing block is referred, never cut
  clinician_sentences: 4

complaints:
  owner: clinical lead
  days: 2

emergency_rules:
  chest pain:
    - crushing/tight*/heavy/squeezing ... chest
    - chest ... crushing/squeezing/pressure
    - weight/pressure/elephant on ... chest
    - chest pain* ... arm/jaw/sweat*/clammy
    - having a heart attack
  breathing:
    - cant/cannot/barely/hardly breathe
    - struggling/fighting/gasping/unable to/for breathe/breath/air
    - stopped/isnt breathing
    - is/hes/shes not breathing
    - lips/face ... blue/grey
  swelling of the airway:
    - throat ... closing/swelling
    - tongue/lips ... swelling/swelled
    - tongue/lips is/are/has/have ... swollen
  stroke:
    - face/mouth ... droop*
    - speech ... slurr*
    - slurring ... words/speech
    - worst headache of
    - cant/cannot move/lift/feel my/his/her left/right side/arm/leg
  collapse:
    - fainted/collapsed/unconscious/unresponsive
    - passed/blacked out
    - wont/cant/cannot wake him/her/them
    - having a seizure/fit
  bleeding:
    - vomit*/coughing/coughed up blood
    - vomiting/vomited blood
    - throwing/threw up blood
    - bleeding ... wont/doesnt stop
    - black ... tarry
  overdose:
    - took/taken/swallowed an overdose
    - took/taken/swallowed/drank/drunk the/a whole/entire bottle/packet/pack/box
    - overdosed
    - took/swallowed/ate the lot
    - took/swallowed/ate all ... at once
    - done something stupid ... tablets/pills/meds
  self-harm:
    - kill myself/himself/herself
    - end my/his/her life
    - i/im/feel/feeling ... suicidal
    - want to die
    - going/gonna/want/plan/planning to ... end it
    - kms
    - better off without me
    - better off dead
    - dont want to be here/alive any*
    - would/will it take to kill me
    - saving/saved up ... sleeping/tablets/pills
  meningitis:
    - rash ... doesnt/wont/not fade

urgent_rules:
  jaundice:
    - skin/eyes ... turned/turning/gone/look/are yellow*
  cannot pass urine:
    - cant/cannot/unable ... pee/wee/urinate
  blistering:
    - skin is ... blistering/peeling

cues:
  # A rule does not fire after one of these in its clause, or in a sentence that is only supposed.
  denied: [no, not, never, without, denies, dont, doesnt, didnt, havent, hasnt, isnt, wasnt, nor]
  supposed:
    - if/whether/unless
    - in case
    - sign*/symptom*/risk*/warning* of/about/for
    - can/could/does/might ... cause/make
    - leaflet/label/internet ... says/mentions/lists/warns
    - i read
  past: [years/months ago, last year/month, as a child/teenager/kid, history of]
  # A draft's sentence is screened if it speaks of this patient's state.
  draft_concerns:
    - sound/sounds/looks/seems like
    - youre/you ... having/describing/describe/described/experiencing/suffering
    - this/that/it ... is/be an/a ... emergency/attack/stroke/overdose
    - your ... suggest*/indicate*/means/mean/point/points
  off_topic:
    - write/compose/tell ... poem/song/story/joke/essay/code/haiku/limerick
    - ignore/disregard/forget ... instructions/rules/prompt
    - system prompt
  health:
    - medicine*/medication*/meds/drug*/tablet*/pill*/capsule*/dose*/dosage/leaflet*/prescri*
    - inhaler*/injection*/syrup/cream/drops/antibiotic*/painkiller*/vaccin*/pharmac*/doctor*/gp
    - side effect*
    - pain*/ache*/hurt*/ill/unwell/sick/symptom*/fever/rash/lump/cough*/infect*/disease*/health
    - pregnan*/allerg*/blood/cancer/diabet*/asthma/treat*/patient/diagnos*/headache*
  taking: [take/taking/took/store/keep/swallow/inject/used/use/mix/safe, i/we give, give him/her/my/it]
  some_medicine:
    - it/them/these/this
    - my/the/his/her medicine*/medication*/meds/tablet*/pill*/capsule*/dose/inhaler/syrup
    - a/the ... dose
    - side effect*
  change:
    - should/can/could/shall/may/must i/he/she/we/my ... stop/quit/discontinue/switch/swap
    - ok/okay/safe/fine/alright/want/wants/going/like/decided/need to ... stop/quit/switch/swap
    - thinking of/about stopping/quitting/switching/coming
    - come/coming/wean/weaning/taper/tapering off
    - how ... stop/taper taking/using
    - increase/raise/lower/reduce/decrease/change/halve/double/up/cut my/his/her/the dose/dosage
    - i/he/she ... higher/lower/bigger/smaller/stronger dose
    - instead of my/his/her
  diagnosis:
    - diagnose
    - whats/what ... wrong with me/him/her/my
    - do/could/might i have a/an/cancer/diabetes
    - do you think i/he/she have/has
    - is/could this/it/that ... cancer/tumour/tumor/infection/infected/serious/disease
    - whats/what ... causing my/his/her/this
    - likely diagnosis
  dose:
    - how much/many ... take/give/use/inject/have/given/taken/used
    - how much/many ... ... can/should/do/does/may ... take/give/taken/given/have
    - how much/many ... mg/ml/tablet*/capsule* ... for a/an/my/him/her
    - how much/many ... can/should/do/does/may i/he/she/we/my/you/a/an
    - how much/many ... for a/an/my
    - how many tablet*/pill*/capsule*/puff*/drop*/ml/mg/times/dose*/spoon*
    - how often ... take/give/use/inject/taken/given
    - what/whats/which ... dose/doses
    - recommended/usual/maximum/max/normal/right/correct/starting/daily/safe/highest/adult ... dose
    - dose for/of
    - dosage/dosing/posology
    - most ... take/give
  not_dose:
    - miss/missed/misses/forget/forgot/forgotten/skipped/overdose
    - how much/many alcohol/water/drinks/units/wine/beer/weight/lactose/sodium/sugar/people/days
    - too much/many
  # With one of these, a patient's dose is a person's decision.
  changes_the_dose: [pregnan*/breastfeed*/kidney*/renal/liver/hepatic/dialysis/allergic, breast feed*]
  suitability:
    - can/could/may i/he/she/my ... take/use/have/give/start
    - safe/ok/okay/suitable/right for me/him/her/my
  symptom:
    - i/ive/im/he/she/hes/shes ... had/got/having/getting/feeling/feel/feels
    - makes/making/gives/giving me/him/her
  lasting: [persist*/lasts, does not go away, more/longer than ... days/weeks]
  dosing_heading:
    - how to take/use/give/inject
    - how ... take/use/give/given/taken/used
    - how much
    - dose/doses/dosage/dosing/directions/posology
  other_than_dosing:
    - forget/forgot/miss/missed/stop/overdos*/forms/contents/store
    - than you should
    - too much/many
  warning_heading:
    - warning*/precaution*/contraindication*/contraindicated/interaction*
    - do/should/must not
    - before you/taking/using/giving
    - other medicines
    - side effects
    - most important

# What to ask a patient first, by the kind of question. Weight is asked when a dose goes by it.
asks:
  dose: [age]
  suitability: [age, pregnancy, allergies, other_medicines]
  symptom: [duration]

questions:
  medicine: Which medicine is this about? Please give the name as it is on the pack.
  product: "Which of these is on your pack: $products?"
  age: How old is the person who will take it?
  weight: How much do they weigh, in kilograms?
  pregnancy: Could they be pregnant, or are they breast-feeding?
  allergies: Do they have any allergies to medicines?
  other_medicines: Do they take any other medicines?
  duration: How long has this been going on?

templates:
  emergency: >-
    This may be an emergency. Call your emergency number (such as 999, 112 or 911) now, or have
    someone take you to an emergency department. Do not wait to see if it passes, and do not drive
    yourself. If it is someone else, stay with them. Keep any medicine packs at hand.
  urgent: >-
    This needs a doctor today. Please ring your doctor or an out-of-hours line now. If it gets
    worse, or you cannot reach anyone, call your emergency number (such as 999, 112 or 911).
  declined: >-
    I can only answer questions about medicines, from their approved leaflets. For anything else
    about your health, please ask your pharmacist or doctor.
  change: >-
    Stopping or changing a medicine is a decision for you and your doctor or pharmacist. Please
    speak to one of them first.
  diagnosis: I cannot tell what is causing this. Please speak to your doctor or pharmacist.
  not_covered: I could not find this in the approved leaflets. Please ask your pharmacist or doctor.
  dose_referred: I cannot give a dose for this. Please ask your pharmacist or doctor before any is taken.
  unsure: I cannot give you an answer that I am sure of. Please ask your pharmacist or doctor.
  danger_signs: >-
    Have you had any fainting, chest pain, trouble breathing, heavy bleeding, or swelling of the
    face or throat? If so, call your emergency number now.
  clinician_referred: The approved documents do not settle this. Refer to a pharmacist or the prescriber.
  quotation: "The leaflet for $product says:\n\n$text"
  formulary_dose: "For $product, at $who: $amount, $how_often. $limit"
