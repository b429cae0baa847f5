"""Telling the name of a specific technology from any other noun phrase, by its meaning.

The examples are model-compiled, from many fields, and are embedded at run time so that any encoder will do.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.special import expit

from techtrend.core.interfaces import Encoder, Vectors

_TECHNOLOGIES = """
    solid-state battery, sodium-ion battery, perovskite solar cell, solid oxide fuel cell, water electrolysis,
    carbon capture, heat pump, wind turbine, wireless charging, supercapacitor, thermal energy storage, smart grid,
    fusion reactor, geothermal drilling, hydraulic fracturing, reverse osmosis, anaerobic digestion,
    plastic recycling, gene editing, CRISPR, mRNA vaccine, monoclonal antibody, CAR-T cell therapy,
    single-cell sequencing, organoid, tissue engineering, microfluidics, biosensor, magnetic resonance imaging,
    ultrasound imaging, surgical robot, glucose monitoring, cochlear implant, deep brain stimulation, coronary stent,
    mass spectrometry, precision fermentation, extreme ultraviolet lithography, atomic layer deposition,
    gate-all-around transistor, FinFET, chiplet, flash memory, magnetoresistive memory, silicon photonics,
    gallium nitride, wafer bonding, micro-LED display, OLED, quantum dot, liquid crystal display, touch screen,
    optical disc, cathode ray tube, inkjet printing, fiber laser, metamaterial, quantum computing,
    quantum key distribution, homomorphic encryption, blockchain, zero-knowledge proof, intrusion detection,
    fingerprint authentication, cloud computing, edge computing, virtual machine, mobile payment,
    software-defined networking, network slicing, massive MIMO, beamforming, satellite communication, 5G, RFID,
    Bluetooth, video compression, noise cancellation, error correction code, relational database, search engine,
    digital twin, support vector machine, random forest, Bayesian inference, genetic algorithm, Kalman filter,
    fuzzy logic, autoencoder, reinforcement learning, transfer learning, knowledge graph, recommender system,
    anomaly detection, face recognition, optical character recognition, sentiment analysis, text summarization,
    image segmentation, optical flow, chatbot, model predictive control, finite element method, topology optimization,
    computational fluid dynamics, 3D printing, injection molding, friction stir welding, laser cutting,
    electrospinning, chemical vapor deposition, carbon fiber composite, graphene, metal-organic framework, hydrogel,
    aerogel, shape memory alloy, smart textile, self-healing concrete, antireflective coating, zeolite catalyst,
    biodegradable polymer, carbon nanotube, electric vehicle, diesel engine, turbocharger,
    continuously variable transmission, adaptive cruise control, airbag, lidar, automotive radar, reusable rocket,
    electric propulsion, exoskeleton, collaborative robot, predictive maintenance, vertical farming, drip irrigation,
    cultured meat, freeze drying, induction cooking, wearable sensor, hearing aid, head-mounted display,
    haptic feedback, holography, hyperspectral imaging, permanent magnet motor, smart home, decision tree,
    Gaussian process, hidden Markov model, Boltzmann machine, spiking network, attention mechanism, word embedding,
    normalizing flow, meta-learning, active learning, imitation learning, differential privacy, causal inference,
    sparse coding, matrix factorization, spectral clustering, Monte Carlo sampling, gradient descent, model pruning,
    speaker diarization, voice conversion, speech synthesis, information retrieval, entity linking,
    coreference resolution, code generation, image super-resolution, style transfer, image inpainting,
    stereo matching, action recognition, gesture recognition, eye tracking, motion capture, texture mapping,
    volume rendering, global illumination, mesh simplification, cloth simulation, visual odometry, motion planning,
    legged locomotion, soft gripper, swarm robotics, teleoperation, digital signal processor,
    field-programmable gate array, tensor accelerator, system on chip, multi-core processor, cache coherence,
    branch prediction, solid-state drive, phase-locked loop, analog-to-digital converter, power amplifier,
    voltage regulator, through-silicon via, CMOS image sensor, MEMS gyroscope, phased array antenna, optical fiber,
    millimeter wave, cognitive radio, mesh network, near-field communication, container orchestration, smart contract,
    trusted execution environment, malware detection, digital watermarking, online advertising, video conferencing,
    voice assistant, lithium iron phosphate, silicon anode, redox flow battery, polymer electrolyte,
    battery management system, fast charging, hydrogen storage, ammonia cracking, photocatalysis,
    thermoelectric generator, organic Rankine cycle, concentrated solar power, floating offshore wind,
    small modular reactor, fast breeder reactor, uranium enrichment, particle accelerator, superconducting magnet,
    liquid cooling, heat pipe, phase change material, ionic liquid, membrane distillation, flue gas desulfurization,
    exhaust gas recirculation, fuel injection, steer-by-wire, lane keeping, tire pressure monitoring, liposome,
    polymeric micelle, antibody-drug conjugate, RNA interference, viral vector, stem cell therapy,
    checkpoint inhibitor, transdermal patch, dry powder inhaler, proton therapy, computed tomography,
    optical coherence tomography, liquid biopsy, polymerase chain reaction, insulin pump, pacemaker, bone scaffold,
    dental implant, bioreactor, enzyme engineering, selective laser melting, plasma etching, electroplating,
    high-entropy alloy, piezoelectric actuator, conductive ink, nonwoven fabric, flame retardant,
    modified atmosphere packaging, precision agriculture, remote sensing, ground-penetrating radar
"""
_OTHERS = """
    upper portion, side wall, outer surface, base plate, connecting rod, support frame, fixing member, through hole,
    mounting bracket, inner cavity, distal end, rotating shaft, cover, housing, groove, spring, valve, tube,
    container, control unit, processing module, storage medium, computer program product, electronic apparatus,
    user terminal, communication module, driving circuit, mobile device, client, host, node, interface, component,
    assembly, platform, input data, output signal, sensor data, status information, target object, reference value,
    threshold, parameter, user input, request message, configuration file, training sample, feature vector,
    time period, image frame, record, high efficiency, low cost, long life, high pressure, room temperature,
    large scale, real time, energy saving, stability, accuracy, safety, strength, scalability, uncertainty, diversity,
    quality, performance, efficacy, toxicity, flow rate, particle size, electric current, thermal conductivity,
    operating condition, fluid, gas, water, oil, light, case study, empirical evaluation, systematic review,
    comparative analysis, new perspective, recent advance, survey, unified framework, novel approach,
    efficient algorithm, theoretical analysis, experimental result, benchmark, workshop, tutorial, editorial,
    special issue, keynote, challenge, future direction, lessons learned, cover story, preparation method,
    manufacturing process, production, application, treatment, measurement, monitoring, design, selection, generation,
    prediction, analysis, optimization, evaluation, modeling, adjustment, installation, release, learning, training,
    search, control, management, recovery, processing, mapping, planning, tracking, synthesis, structure, composition,
    mixture, compound, raw material, layer, element, product, equipment, tool, service, resource, image, video, text,
    word, document, object, scene, shape, model, graph, signal, energy, power, motion, cell, tissue, person, customer,
    operator, child, mouse, human, building, road, environment, real world, indoor space, United States, effect, role,
    impact, mechanism, behavior, relationship, knowledge, context, event, activity, property, problem, adaptive,
    dynamic, hybrid, portable, intelligent, automatic, modular, in vivo, end-to-end, multi-level, data-driven,
    heart failure, diabetes, lung tumor, Alzheimer's disease, viral infection, chronic pain, leukemia, inflammation,
    disease therapy, patient care, public health, accident prevention, user comfort, cost reduction, crop yield,
    environmental protection, fuel economy, reliable operation, metal corrosion, climate change, phase transition,
    energy source, industrial plant, mechanical equipment, information transmission, transport vehicle,
    steel structure, kidney disease, prostate carcinoma, asthma, arthritis, stroke, obesity, bacterial pathogen,
    wound, blood vessel, brain, skin, liver, immune response, side effect, survival rate, clinical trial,
    animal model, gene expression, cellular uptake, surface charge, crystal defect, grain boundary, heat loss,
    pressure drop, signal noise, data imbalance, overfitting, convergence rate, sample complexity, upper bound,
    error rate, prior knowledge, ground truth, natural scene, single view, long sequence, new domain, open world,
    small object, human judgment, native speaker, web page, news article, electric power, supply voltage,
    power output, fuel supply, coolant, exhaust, waste, feedstock, additive, solvent, substrate, film thickness,
    outer shell, enclosure, support structure, storage container, water tank, pipeline, inlet port, sealing ring,
    main frame, wheel, door, seat, handle, battery compartment, circuit element, signal line, memory location,
    data block, bit value, pixel value, video data, audio signal, map information, position information,
    control signal, control system, detection device, processing system, monitoring apparatus, test equipment,
    display unit, sensing element, remote server, personal computer, handheld device, external device,
    recording medium, software application, network node, user account, payment amount, service provider,
    driving state, traffic condition, target vehicle, flight path, surrounding area, operating mode,
    emergency situation, normal operation, ease of use, improved method, related application, extended abstract,
    proceedings, shared task, pilot study, open problem, general theory, first step, key factor,
    signal processing, data communication, information processing, computer network, telecommunication system,
    radio transmission, digital technology, consumer electronics, chemical engineering, materials science, computation,
    tabular data, historical data, high-dimensional data, raw waste, fossil fuel, surface adsorption, estimation problem
"""
# Chosen by leave-one-out accuracy on the examples.
_KERNEL_WIDTH, _PENALTY = 2, 0.2
_STEEPNESS = 6


def chance_of_technology(names: Vectors, encoder: Encoder) -> NDArray[np.floating]:
    """From 0 to 1 for the vector of each name in lower case, by kernel ridge regression on the examples."""
    technologies, others = ([one.strip().lower() for one in text.split(",")] for text in (_TECHNOLOGIES, _OTHERS))
    examples, labels = encoder([*technologies, *others]), np.r_[np.ones(len(technologies)), -np.ones(len(others))]

    def kernel(vectors: Vectors) -> NDArray:
        return np.exp(_KERNEL_WIDTH * (vectors @ examples.T - 1))

    weights = solve(kernel(examples) + _PENALTY * np.eye(len(labels)), labels, assume_a="pos")
    return expit(_STEEPNESS * kernel(names) @ weights)
