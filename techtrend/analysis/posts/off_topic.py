"""Made-up titles about no technology. Tagged posts seldom include any, and "none of these" has to be learned too."""

import random

# Both lists are model-compiled.
_SUBJECTS = """
    banana bread, a sourdough starter, chicken soup, cold coffee, tomato plants, an old oak tree, my dog, a sick cat,
    migrating birds, whales, the weather this weekend, a heat wave, a flight to Lisbon, cheap hotels, a hiking trail,
    a work visa, income tax, a mortgage, the stock market, a pay rise, my landlord, a job interview, the election,
    the new government, a court ruling, trade tariffs, the football final, a tennis serve, marathon training, chess
    openings, guitar chords, a new album, the film festival, a crime novel, medieval history, French grammar, poetry,
    oil painting, a wedding gift, a birthday party, my toddler, school homework, back pain, a vaccine study, poor
    sleep, losing weight, a leaking tap, a flat tyre, wool sweaters, wine stains, the solar eclipse, volcanoes,
    prime numbers, free will, a company merger, job cuts, millions of customers, the police, this, it, something
"""
_FRAMES = (
    "How do I deal with {}?",
    "What is the best way to learn about {} and {}?",
    "Why is {} so expensive?",
    "Help, I have a problem with {}",
    "Can anyone recommend a good book on {}",
    "Is {} better than {}?",
    "Report says {} could change {} next year",
    "Researchers find a link between {} and {}",
    "Tips for {}",
    "{} in the news after {}",
    "Where should I go for {} when it does not work out",
    "{}",
)


def off_topic_titles(count: int, seed: int) -> list[str]:
    subjects, draw = [" ".join(subject.split()) for subject in _SUBJECTS.split(",")], random.Random(seed)
    return [draw.choice(_FRAMES).format(*draw.sample(subjects, 2)) for _ in range(count)]
