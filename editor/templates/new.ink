# name: Stranger

{fact("met_stranger"): You again.|I have not seen you here before.}
~ set_fact("met_stranger", true)

+ [Who are you?]
    Nobody who matters.
+ [Goodbye.]
- Safe roads.
-> END
