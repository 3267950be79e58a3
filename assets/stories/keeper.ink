# name: Keeper

{
- fact("lit_lamp"): Look at it turn! Now I can sleep, and you have a cove to visit.
- fact("met_keeper"): The oil will not carry itself.
- else: Tomas used to carry my oil, and the lamp has been dark since he went. It needs three casks. I shall follow you up.
}
~ set_fact("met_keeper", true)
-> topics

=== topics ===
* {not fact("lit_lamp")} [Can I carry all three at once?]
    You can, but you will be slow and thirsty. There is a well halfway. Take ten crowns for your trouble.
    ~ give("coin", 10)
    -> topics
* {quest("pelt") == 0} [Is the road safe?]
    A wolf has come down to it. Roll when it crouches. I will pay thirty crowns for its pelt.
    ~ set_quest("pelt", 1)
    -> topics
* {quest("pelt") == 2} [Here is the wolf's pelt.]
    ~ give("pelt", -1)
    ~ give("coin", 30)
    ~ set_quest("pelt", 3)
    That will see me through the winter. Here are your crowns.
    -> topics
+ [Show me your wares.]
    You have {item("coin")} crowns to spend. # event: open_shop
    -> END
+ [Goodbye.]
    Keep to the path.
    -> END
