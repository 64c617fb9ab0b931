import java.util.Random;

/** Takes the place of the unseeded generators that coac makes. install.py says why the name has this length. */
public final class SeededRandomness extends Random {
    static final Random SEEDS = new Random();

    public SeededRandomness() {
        super(SEEDS.nextLong());
    }
}
