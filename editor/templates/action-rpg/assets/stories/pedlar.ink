# name: Pedlar

{fact("met_pedlar"): Back again, and in one piece.|The road is shut, friend. A warlord sits on it.}
~ set_fact("met_pedlar", true)
-> topics

=== topics ===
+ [Show me your wares.]
    You have {item("coin")} coins to spend. # event: open_shop
    -> END
* [Have you any work?]
    Bring me a wolf's pelt, and I will pay well.
    ~ set_quest("pelt", 1)
    -> topics
* {quest("pelt") == 2} [Here is your pelt.]
    ~ give("pelt", -1)
    ~ give("coin", 30)
    ~ set_quest("pelt", 3)
    A fine one! Here are thirty coins.
    -> topics
+ [Goodbye.]
    Safe roads.
    -> END
